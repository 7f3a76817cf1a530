"""Names: a small lexicon of those that pinyin does not give, and pinyin for the rest."""

from syscomb.core.errors import missing_extra

LEXICON = {
    "内蒙古": "Inner Mongolia",
    "西藏": "Tibet",
    "陕西": "Shaanxi",
    "香港": "Hong Kong",
    "澳门": "Macao",
    "台北": "Taipei",
    "高雄": "Kaohsiung",
    "哈尔滨": "Harbin",
    "呼和浩特": "Hohhot",
    "乌鲁木齐": "Urumqi",
    "拉萨": "Lhasa",
    "喀什": "Kashgar",
    "鄂尔多斯": "Ordos",
    "齐齐哈尔": "Qiqihar",
    "长江": "Yangtze River",
    "黄河": "Yellow River",
    "珠江": "Pearl River",
    "联合国": "United Nations",
    "新华社": "Xinhua",
    "新华网": "Xinhuanet",
    "中新社": "China News Service",
    "中新网": "China News Service",
    "中央社": "Central News Agency",
    "人民网": "People's Daily Online",
    "人民日报": "People's Daily",
    "新京报": "Beijing News",
    "央视": "CCTV",
    "路透社": "Reuters",
    "法新社": "AFP",
    "美联社": "AP",
    "共同社": "Kyodo News",
    "韩联社": "Yonhap",
    "塔斯社": "TASS",
}
_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏苏吕丁任卢姚沈钟姜崔谭陆范汪廖"
    "石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵万覃武钱戴严莫孔向常汤康易乔赖文施洪辛柯庄傅倪聂齐鲁岳翟殷"
    "詹耿焦俞柳温芦葛伍樊兰庞颜章邢牛安申欧左舒祝纪梅童凌毕季裴霍涂苗谷盛曲冉骆蓝路游靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤郎习"
)
_DOUBLE_SURNAMES = "欧阳", "司马", "诸葛", "上官", "司徒"
_SURNAME_READINGS = {"曾": "Zeng", "解": "Xie", "覃": "Qin", "翟": "Zhai", "单": "Shan", "仇": "Qiu"}
_PLACES = {
    "省": "Province",
    "市": "City",
    "县": "County",
    "区": "District",
    "新区": "New Area",
    "镇": "Town",
    "乡": "Township",
    "村": "Village",
    "路": "Road",
    "街": "Street",
    "山": "Mountain",
    "湖": "Lake",
    "河": "River",
    "岛": "Island",
}


def romanise(characters: str) -> str:
    try:
        from pypinyin import lazy_pinyin
    except ImportError:
        raise missing_extra("spelling names with pypinyin", "engines") from None
    first, *others = lazy_pinyin(characters)
    # An apostrophe keeps Xi'an from being read as one syllable.
    return (
        "".join([first, *("'" * (syllable[0] in "aeo") + syllable for syllable in others)])
        .replace("v", "u")
        .capitalize()
    )


def as_person(name: str) -> str | None:
    """A surname and a given name of one or two characters."""
    size = 2 if name.startswith(_DOUBLE_SURNAMES) else int(name[0] in _SURNAMES)
    if not size or not 1 <= len(name) - size <= 2:
        return None
    return f"{_SURNAME_READINGS.get(name[:size]) or romanise(name[:size])} {romanise(name[size:])}"


def as_place(name: str) -> list[str]:
    """A name that ends in the kind of place, with that word and without it."""
    for ending in name[-2:], name[-1:]:
        stem = name.removesuffix(ending)
        if ending in _PLACES and (stem in LEXICON or 2 <= len(stem) <= 3):
            english = LEXICON.get(stem) or romanise(stem)
            return [f"{english} {_PLACES[ending]}", english]
    return []
