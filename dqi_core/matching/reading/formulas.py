"""The set phrases of letters, forms and prompts, and the forms that a question takes."""

import re


def _any_of(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_VERBS = "am|is|are|was|were|do|does|did|can|could|will|would|should|shall|may|must|has|have"
_AUXILIARY = f"(?:{_VERBS})(?:n?'?t)?"
_HELLO = r"(?:hi|hiya|hello|hey|dear|greetings|good (?:morning|afternoon|evening|day))"
_EVERYONE = r"(?:there|all|everyone|everybody|guys|folks|friends|team|support|sir|madam|doctor)"

QUESTION = re.compile(
    r"\b"
    + _any_of(
        rf"(?:what|when|where|why|who|which|how) {_AUXILIARY}",
        rf"(?:how (?:much|many|long|often|soon|far)|what|which)(?: \w+)? {_AUXILIARY}",
        r"(?:what|where|who|how)'?s|how (?:to|come)",
        r"(?:can|could|should|shall|may|do|does|did|will|would|am|are) (?:i|we|you|u)",
        r"(?:is|are) there|is it",
    )
    + r"\b",
    re.IGNORECASE,
)
# These ask without the form of a question.
REQUEST = re.compile(
    _any_of(
        r"\b(?:i|we)(?: would|'d)? (?:like|want|need|wish) to\b",
        r"\b(?:wonder(?:ing)?|my question is|(?:tell|show) me)\b",
        r"^(?:please|kindly|explain|write|translate|summari[sz]e|list|give me)\b",
    )
)
GREETING = re.compile(
    r"\s*"
    + _any_of(
        rf"{_HELLO}\b(?!,? ?{QUESTION.pattern})(?: (?!(?:i|my|the|it)\b)[\w.'/]+){{0,4}}?"
        r" ?(?:[,;!:]|\.?$)",
        rf"{_HELLO}(?: {_EVERYONE})*\b[,;!]?",
        r"to whom it may concern[,:]?",
    ),
    re.IGNORECASE,
)
SIGN_OFF = re.compile(
    _any_of(
        r"(?:(?:with |my )?(?:kind(?:est)?|best|warm(?:est)?|many) )?(?:regards|wishes|thanks)",
        r"(?:thanks|thank you|thx)(?: (?:so|very) much| a lot| again)?(?: in advance)?",
        r"(?:yours )?(?:sincerely|faithfully|truly)|cheers|(?:all the )?best|--+|__+",
        r"sent from (?:my )?[\w ]{1,25}",
    )
    + r"[ ,.!]*"
)
# Labels that only say who speaks, or that a question follows.
SPEAKER = re.compile(
    r"(?:system|user|human|customer|question|my question(?: is)?|q):", re.IGNORECASE
)
PARTICULAR = re.compile(
    r"(?:\w+ )?"
    + _any_of(
        "name|e ?mail|phone|tel|mobile|from|sent|date|time|reporter|reported by|assignee|priority",
        "number|no|id|ref|reference|ticket|severity",
        "version|build|os|system|platform|browser|environment",
    ),
    re.IGNORECASE,
)
# What a system prompt or a legal footer says.
INSTRUCTION = re.compile(
    _any_of(
        r"you(?: are|'re) (?:an?|the|\w+,) .{0,60}\b(?:assistant|agent|bot|chatbot|model|expert)",
        r"your (?:job|task|role|goal) is\b|act as an?\b",
        r"(?:please |always |only )?(?:answer|respond|reply) (?:in|with|the|all|every|\w+ly)\b",
        r"(?:always|never|do not|don't) (?:be|answer|reply|respond|reveal|make up|invent|guess)\b",
        r"be (?:brief|concise|polite|friendly|helpful|honest|accurate|clear)\b",
        r"keep (?:your |all )?(?:answers|replies|responses)\b",
        r"if you (?:do not know|don't know|are (?:not sure|unsure|not the intended))",
        r"if you (?:have )?received? this\b",
        r"this (?:e-?mail|message)\b.{0,60}\b(?:confidential|intended|privileged)",
        r"please consider the environment",
    )
)
PLEASANTRY = re.compile(
    r"\b"
    + _any_of(
        r"thank(?:s|ful)?|thx|grateful|appreciated?|sorry|apolog\w+|forgive|excuse|pardon",
        r"(?<!in )(?<!with )(?<!as )regards",
        r"hope (?:that )?(?:you|this|all|every\w+|some\w+|the|your|it)|hoping|how are you",
        r"look(?:ing)? forward|get back to|hear(?:ing)? from you|in advance|bear with",
        r"(?:any|some)(?:one|body) (?:\w+ ){0,2}(?:help|advise|assist)|please (?:help|advise)",
        r"(?:can|could) (?:you|u) (?:please )?(?:help|advise|assist)|need (?:some |your )?help",
        r"(?<!have )any (?:help|ideas?|advice|suggestions?|thoughts|pointers)(?! wh| how)",
        r"let me know",
        r"(?:long.time|loyal|happy|regular|been an?) (?:\w+ )?(?:customer|user|member|reader|fan)",
        r"(?:happy|pleased) with (?:the|your)|love (?:the|your)|(?:big|huge) fan|keep up the",
        r"new (?:here|to (?:this|the))|first (?:post|time (?:post|writ|ask|here)\w*)|my name is",
        r"(?:searched|looked|read|checked|been) (?:\w+ ){0,4}(?:faqs?|forums?|docs|documentation)",
        r"(?:searched|looked|read|checked|been) (?:\w+ ){0,4}(?:help|manual|issues|everywhere)",
        r"find (?:an|the|any) answer|asked before|(?:right|wrong) place",
        r"(?:quick|silly|stupid|dumb|basic|simple|have a) question|have a (?:\w+ )(?:day|week\w*)",
    )
    + r"\b"
)
# The words of which pleasantries are made. A clause with many others has more to say.
POLITE_WORDS = frozenset(
    """able advance advice advise afternoon already always answer answered answers anybody anywhere
    apologies apologise apologize app appreciate appreciated ask asked asking assist assistance
    attention back bad basic bear best big bit bother bothering brilliant busy checked community
    company convenience customer customers day days docs documentation dumb earliest email english
    enjoying evening everybody everyone everything everywhere excellent excuse fan faq faqs find
    finds fine first five forgive forum forums forward found four friendly given going good grateful
    great greatly guys hand happy hear hearing help helpful helping highly hope hopefully hoping
    huge idea ideas issues keep keeping kind kindly know language last letter little long look
    looked looking lot love lovely loyal luck manual member message moment months morning name need
    new nice nothing obvious offer open page pages pardon patience place pleased pointers possible
    post posting product products provide question questions quick quickly reaching read reader
    reading regards regular reply response right say search searched service services several silly
    simple site six somebody soon sorry staff stupid suggestion suggestions support take taking team
    ten thank thankful thanks things thoughts three thx time times today trouble two user using want
    wanted website week weekend well wonderful work write writing wrong year years""".split()
)
