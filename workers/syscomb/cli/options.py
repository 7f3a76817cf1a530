"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from syscomb.core.options import OPTION_SPECS, Preset
from syscomb.formats.known import NAMES
from syscomb.formats.results import Format

Hypotheses = Annotated[
    list[str],
    Argument(metavar="HYP...", help="A file per engine, as PATH or NAME=PATH; or one table; or JSON Lines, or -."),
]
Source = Annotated[
    Path | None, Option("--source", help="The source: one segment a line, or the catalogue that was translated.")
]
InputFormat = Annotated[str | None, Option("--input-format", help=f"{', '.join(NAMES)}. Default: by name and content.")]
GlossaryPath = Annotated[Path | None, Option("--glossary", help="Source and target terms, in CSV, TSV, XLSX or TBX.")]
DocumentsPath = Annotated[Path | None, Option("--documents", help="Each segment's document id, one a line.")]
ReviewPath = Annotated[Path | None, Option("--review", help="Also write a .xlsx sheet, with the doubtful units first.")]
References = Annotated[list[Path], Option("--ref", help="A reference translation. Repeat for several.")]
ScoresFolder = Annotated[
    Path | None,
    Option("--scores", metavar="DIR", help="ENGINE.txt for each engine: a score a line, higher is better, or blank."),
]
ProfilePath = Annotated[Path | None, Option("--profile", help="From `syscomb tune`. Without it, weights are equal.")]
PresetChoice = Annotated[Preset | None, Option("--preset", help="Default: the profile's, or best.")]
FormatChoice = Annotated[
    Format | None, Option("--format", help="jsonl adds confidences and status. Default: text, or a catalogue's own.")
]
AdaptLength = Annotated[
    bool | None,
    Option("--adapt-length/--no-adapt-length", help="Match the tuned length ratio. Default: the profile's."),
]
OutputPath = Annotated[Path | None, Option("--output", "-o", help="Written whole or not at all. Default: stdout.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Translate everything again. An output that a person edited is kept as a backup.")
]
CacheFolder = Annotated[
    Path | None, Option("--cache", metavar="DIR", help="Keep engines' outputs here, and ask for none twice.")
]
FileCache = Annotated[
    Path | None,
    Option("--cache", metavar="DIR", help="Where outputs and verdicts are kept. Default: your cache folder."),
]
NoCache = Annotated[bool, Option("--no-cache", help="Keep no outputs or verdicts, and ask for everything.")]
JudgeFile = Annotated[Path | None, Option("--engines", help="An engines file, for its judge and its weights.")]
Jobs = Annotated[int, Option("--jobs", min=0, max=1024, help="Threads; 0 for one per core.")]
Protect = Annotated[
    list[str] | None, Option("--protect", help="A regular expression whose matches stay whole. Repeats.")
]
SourceLanguage = Annotated[str | None, Option("--source-lang", help=OPTION_SPECS["source_lang"].summary)]
TargetLanguage = Annotated[str | None, Option("--target-lang", help=OPTION_SPECS["target_lang"].summary)]
LmPool = Annotated[
    list[str] | None,
    Option("--lm-pool", envvar="SYSCOMB_LM_POOL", help="HOST:PORT of `syscomb lm serve`. Repeat to fail over."),
]
SCORER_HELP = "An encoder's folder or hub name, an installed estimator, or NAME=URL. Repeats."
ScorerPlaces = Annotated[list[str] | None, Option("--scorer", envvar="SYSCOMB_SCORER", help=SCORER_HELP)]
LmKey = Annotated[str | None, Option("--lm-key", envvar="SYSCOMB_LM_KEY", help="The LM pool's key.")]
Tokenizer = Annotated[
    Literal["13a", "zh", "char", "intl", "none"] | None,
    Option(
        "--tokenize",
        help="sacreBLEU's tokeniser. Default: zh for Chinese references, char for Japanese or Thai, else 13a.",
    ),
]
ProjectPath = Annotated[Path, Option("--project", help="syscomb.toml, or a folder at or below it.")]
Languages = Annotated[list[str] | None, Option("--lang", help="Only this language. Repeats.")]
