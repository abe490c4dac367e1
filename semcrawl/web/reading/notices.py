"""Pages that stand in for the page asked for: walls, and "not found" sent with status 200."""

import re

from semcrawl.outcomes import Outcome
from semcrawl.web.reading.page import Page
from semcrawl.web.reading.text import weight

MAX_NOTICE = 450  # weight: 150 Han characters; a page that says more is about the matter
OWN_WORDS = 60  # weight of sentences on other matters that make a page real, such as a short poem by a login box
MAX_BARE_PAGE = 900  # weight of all the text of a page that has no site around it
MAX_LOGIN_FORM = 240  # weight of all the text of a page that is nothing but a login form
MAX_LOGIN_LINKS = 12  # a page with more ways on is a front page with a login box

_WALL = re.compile(
    r"(?:访问|请求|操作|刷新|訪問|請求)\w{0,4}(?:频繁|頻繁|过快|太快|频率过高|次数过多)|(?:异常|異常)的?(?:访问|流量|请求|訪問)"
    r"|(?:访问|流量|网络|环境|请求)(?:存在|出现)?异常|IP\w{0,6}被\w{0,2}(?:封|限制|禁止|屏蔽)|(?:访问|请求)已?被\w{0,8}(?:拦截|拒绝|阻断)"
    r"|(?:完成|进行|通过)\w{0,4}(?:安全|人机|滑块|滑动)验证|[拖滑]动\w{0,4}滑块|验证码\w{0,3}继续|不是机器人"
    r"|仅[限允]许?\w{0,2}校内\w{0,4}访问"
    r"|[登][录陆錄入]后?後?(?:才能|才可以?|方可|即可|可以?)?(?:继续)?(?:查看|访问|浏览|阅读|訪問|瀏覽)(?!更多|评论)"
    r"|[无没]有?权限?\w{0,2}(?:访问|查看|浏览)"
    r"|too many requests|unusual traffic|verify (?:that )?you are (?:a )?human|are you a robot|checking your browser"
    r"|complete the (?:security check|captcha)|(?:log|sign) ?in to (?:continue|view|read)|access denied",
    re.I,
)
_CHALLENGE = re.compile(
    r"(?:输入|輸入|填写)\w{0,8}(?:验证码|驗證碼)"
    r"|请先?登[录陆]|請先?登[錄入]|enter the (?:captcha|characters)",
    re.I,
)
_WALL_TITLE = re.compile(
    r"(?:安全|人机|访问|滑动|身份)验证|验证码|驗證碼|验证中心|访问受限"
    r"|禁止访问|拒绝访问|访问(?:过于|太)?频繁|captcha|just a moment\W*"
    r"|attention required!?|security check|access denied|(?:403 )?forbidden",
    re.I,
)
_LOGIN_TITLE = re.compile(r"登[录陆錄入]|身份认证|\b(?:log|sign) ?(?:in|on)\b", re.I)
_MISSING = re.compile(
    r"(?:页面|网页|文章|内容|文件|信息|新闻|资源|帖子|主题|栏目|链接|頁面|網頁)[\w，, ]{0,8}?"
    r"(?:不存在|未找到|没有?找到|找不到|无法找到|已被?删除|被删除|走丢|不见了|已失效)"
    r"|(?:找不到|未找到|没有找到|无法找到)\w{0,8}(?:页|頁|文章|文件|内容|栏目)"
    r"|404\W{0,3}(?:错误|error|not found)|(?:error|错误)\W{0,3}404"
    r"|(?:page|file|article)\b[\w ]{0,40}?(?:not (?:be )?found|(?:does not|doesn.t|no longer) exist)",
    re.I,
)
_MISSING_TITLE = re.compile(r"404(?:页面)?|not found", re.I)
_SENTENCE = re.compile(r"(?m)^.*[。！？.!?]$")
_APOLOGY = re.compile(
    r"[您你请請]|验证|驗證|访问|訪問|登[录陆錄]|抱歉|对不起|页|頁|网站|系统|安全|管理员|稍[后候]|删除|地址|链接"
    r"|\b(?:you|your|please|sorry|page|request|server|access|url)\b",
    re.I,
)
_TITLE_PIECES = re.compile(r"\s*[-_|–—]\s*")


def notice(page: Page) -> tuple[Outcome, str] | None:
    """The outcome and the telling words, if the page is only a notice."""
    document = page.document
    size = weight(document.text[: MAX_NOTICE + 1]) if document.kind == "article" else 0
    if page.dated or size > MAX_NOTICE:
        return None
    if (
        sum(weight(line) for line in _SENTENCE.findall(document.text if size else "") if not _APOLOGY.search(line))
        >= OWN_WORDS
    ):
        return None
    said = f"{document.title}\n{document.text if size else ''}"
    names = _TITLE_PIECES.split(document.title)
    if found := _MISSING.search(said):
        return Outcome.SOFT_404, found[0]
    if any(map(_MISSING_TITLE.fullmatch, names)):
        return Outcome.SOFT_404, document.title
    if document.kind == "article" and (found := _WALL.search(said)):
        return Outcome.BLOCKED, found[0]
    if any(map(_WALL_TITLE.fullmatch, names)) or (page.head.password and _LOGIN_TITLE.search(page.head.title)):
        return Outcome.BLOCKED, document.title
    login_only = page.head.password and page.size <= MAX_LOGIN_FORM
    bare = page.size <= MAX_BARE_PAGE and len(document.links) <= MAX_LOGIN_LINKS
    if bare and (found := _CHALLENGE.search(said) or (_LOGIN_TITLE.search(said) if login_only else None)):
        return Outcome.BLOCKED, found[0]
    return None
