"""What a cell looks like: a word that heads a column of some kind, a number, a tick or a missing value."""

from __future__ import annotations

import re

MISSING = frozenset(("?", "~", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "Null", "NULL"))
"""What stands in a cell that has no value. The spelling counts, since Na and Nan are names."""
FLAGS = dict.fromkeys(("t", "true", "y", "yes", "x", "是", "√", "✓"), True) | dict.fromkeys(
    ("f", "false", "n", "no", "", "否", "×"), False
)


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile("|".join(words), re.IGNORECASE)


ID = _any_of(
    r"(\w+[ _-])?t?id|\w*(?-i:[a-z](ID|Id|No))|no\.?|number|index|row|#|unnamed: 0",
    r"(id|student|row|serial|order|invoice)[ _-]?(id|no\.?|number)",
    r"(transaction|basket|order|invoice|customer|member|sample)s?",
    r"\w*(编号|序号|学号|单号)|事务(id)?|订单|样本号?",
)
ITEM = _any_of(r"((items?|products?|goods)(\(s\)|[ _]?(name|list|set|bought))?|商品(名称|列表)?|购物篮|项集?)[ _]?\d*")
NAME = _any_of(
    r"((full|student|user)[ _]?)?names?|students?|(class|student) list|roster", "(学生)?(姓名|名字)|学生|.*名单|.*\\d班"
)
PART_OF_NAME = _any_of(r"(first|given|last|family)[ _]?name|surname|姓|名")
REMARK = _any_of("(remark|note|comment)s?|description|备注|说明")
DETAIL = _any_of("prices?|date|time|价格|单价|日期|时间")
TOTAL = _any_of(r"((grand |sub)?totals?|std|合 ?计|总 ?计|总和|平均[分值]|均值|标准差|共(?= ?\d))[:： ]*(\d.*)?")
FULL_MARKS = _any_of("points possible|满分值?")
"""What a gradebook writes under its headings."""
MAYBE_TOTAL = _any_of("sum|average|mean|平均")
"""These may also be a surname or a grade."""

_NUMBER = re.compile(r"[-+−]?[\d.,]*\d[.]?([eE][-+]?\d+)?|\d+/\d+")


def is_heading(cell: str, *kinds: re.Pattern[str]) -> bool:
    """Whether this is a word that heads a column of one of these kinds; by default, of any."""
    return any(words.fullmatch(cell) for words in kinds or (ID, ITEM, NAME, PART_OF_NAME, REMARK, DETAIL))


def shape(cell: str) -> str:
    """What a cell has in common with its like: every number is #, T1 and T2 are T#, and a word is itself."""
    return "#" if _NUMBER.fullmatch(cell) else re.sub(r"(?s)^([-+(]?[\w ]*?)\d+(.?).*", r"\1#\2", cell)
