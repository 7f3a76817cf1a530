"""Small files of each format, by name."""

import json


def _unit(text):
    return {"stringUnit": {"state": "translated", "value": text}}


def _plural(one, other):
    return {"variations": {"plural": {"one": _unit(one), "other": _unit(other)}}}


_STRINGS = {
    "": {},
    "%d files": {"localizations": {"en": _plural("%d file", "%d files"), "fr": _plural("%d fichier", "%d fichiers")}},
    "ACME": {"shouldTranslate": False},
    "Save": {"comment": "A button"},
}
_XCSTRINGS = json.dumps(
    {"sourceLanguage": "en", "strings": _STRINGS, "version": "1.0"}, indent=2, separators=(",", " : ")
)

CATALOGUES = {
    "en.yml": """# The app's texts
en:
  # On the start page
  hello: &hello Hello, %{name}
  again: *hello
  buttons: {save: 'Save it', cancel: "Cancel"}
  intro: |
    First line
    Second line

  files:
    zero: No files
    one: "%{count} file"
    other: "%{count} files"  # in the list
  order:
    - :day
    - :month
  precision: 2
  steps:
    - Draw
""",
    "m.properties": "# Greets\nhello = Hello, {0}\n\nlong\\ key: First part, \\\n    second part\nempty\n",
    "a.strings": '/* Greets */\n"hello" = "Hello, %@"; // the user\n\n"say" = "Say \\"hi\\"";\n',
    "a.stringsdict": """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>files</key>
	<dict>
		<key>NSStringLocalizedFormatKey</key>
		<string>%#@count@</string>
		<key>count</key>
		<dict>
			<key>NSStringFormatSpecTypeKey</key>
			<string>NSStringPluralRuleType</string>
			<key>NSStringFormatValueTypeKey</key>
			<string>d</string>
			<key>one</key>
			<string>%d file</string>
			<key>other</key>
			<string>%d files</string>
		</dict>
	</dict>
</dict>
</plist>
""",
    "a.xcstrings": _XCSTRINGS.replace("{}", "{\n\n    }"),
    "a.resx": """<?xml version="1.0" encoding="utf-8"?>
<root>
  <!-- Größe: <data name="Example"><value>text</value></data> -->
  <resheader name="version" ><value>2.0</value></resheader>
  <assembly alias='System' />
  <data name="Hello" xml:space="preserve">
    <value>Hello, {0} &amp; all</value>
    <comment>Greets</comment>
  </data>
  <data name="Size" type="System.Drawing.Size, System.Drawing"><value>auto</value></data>
  <data name="&gt;&gt;button.Name" xml:space="preserve"><value>button</value></data>
</root>
""",
    "app.ts": """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1">
<context>
    <name>Main</name>
    <message>
        <location filename="main.cpp" line="3"/>
        <source>&amp;Open &apos;%1&apos;</source>
        <extracomment>A menu</extracomment>
        <translation type="unfinished"></translation>
    </message>
    <message numerus="yes">
        <source>%n file(s)</source>
        <translation type="unfinished">
            <numerusform></numerusform>
        </translation>
    </message>
</context>
</TS>
""",
    "en.ftl": """### The app's texts

-brand = Harbour
    .gender = neuter

# Greets
hello = Hello, { $name }
save =
    .label = Save it
    .accesskey = s
files =
    You have { $n ->
        [one] { $n } file
       *[other] { $n } files
    } here.
""",
}

DOCUMENTS = {
    "a.md": """---
title: The harbour
slug: harbour
---

# Getting started

Read the [guide](#getting-started "Our guide") and run `make all`,
then **wait for** the tide.

> [!NOTE]
> Mind the gap.

- First item
- Second item with ![a boat](boat.png)

| Name | Use |
|------|-----|
| `ebb` | Low water |

```sh
echo "do not translate"
```

The last paragraph stands here alone.
""",
    "a.mdx": """import Tabs from '@theme/Tabs';

# Getting started

<Tabs groupId="os" values={[{label: 'Mac'}]}>

Run it with {props.name} and **wait for** the tide.

</Tabs>

The last paragraph stands here alone.
""",
    "a.html": """<!doctype html>
<html lang=en>
<head><title>The harbour</title><style>p { color: red }</style></head>
<body>
<h1 id=start>Getting started</h1>
<p>Read the <a href="/guide?a=1&amp;b=2" title="Our guide">guide</a> and run <code>make all</code>,
then <b>wait for</b> the tide.
<p translate="no">Harbour Ltd
<img src=boat.png alt="A boat">
<script>say("do not translate")</script>
<p>The last paragraph stands here alone.</p>
</body>
</html>
""",
}
