"""Everyday words that WordNet lacks, or knows only in other senses. All are lemmas."""


def _partners(groups: str) -> dict[str, set[str]]:
    """For each word in "a/b, a/c/d", the others in its groups."""
    found: dict[str, set[str]] = {}
    for group in groups.split(","):
        words = set(group.strip().split("/"))
        for word in words:
            found.setdefault(word, set()).update(words - {word})
    return found


# Each particle, and the verbs after which it is a particle even where it looks like a preposition.
SWITCHING_VERBS = {
    "on": {"turn", "switch", "power", "log", "sign", "toggle"},
    "off": {"turn", "switch", "power", "log", "sign", "toggle", "shut", "pay", "drop"},
    "in": {"log", "sign", "check", "opt", "zoom", "plug", "clock"},
    "into": {"log", "sign"},
    "out": {"log", "sign", "check", "opt", "zoom", "clock", "fill", "find", "work", "run"},
    "up": {"sign", "set", "top", "back", "pick", "turn", "speed", "look", "start", "boot", "pop"},
    "down": {"turn", "shut", "slow", "power"},
}
SYNONYMS = _partners(
    """log in/log on/sign in/sign on, log out/log off/sign out, sign up/register/enroll/enrol,
    turn on/switch on/power on/enable/activate, turn off/switch off/power off/disable/deactivate,
    turn off/shut down/shut off, delete/remove/erase, remove/uninstall, set up/configure,
    set up/install, fix/repair/solve/resolve, change/modify/alter/edit, start/boot/boot up,
    restart/reboot, decline/reject/refuse/deny, show/display/list, choose/pick/select,
    buy/purchase, quit/stop/give up, reduce/decrease/lower, increase/raise/boost, sort/order,
    book/reserve, receive/get/obtain, make/create, earn/make, fee/charge, job/work, cost/price,
    mother/mom/mum, father/dad, child/kid, baby/infant, doctor/dr/physician, dog/puppy,
    medicine/medication/drug/med, stomach/tummy/belly/abdomen, pain/ache/hurt,
    photo/picture/pic/image, app/application/program, phone/mobile/cellphone/smartphone,
    laptop/notebook, computer/pc, website/site, folder/directory, problem/issue/trouble,
    money/cash/fund, parcel/package, film/movie, shop/store, holiday/vacation, flat/apartment,
    salary/income/wage, info/information, doc/documentation, exam/test, tv/television,
    usa/us/america/united states, uk/britain/united kingdom, all/every/each, big/large,
    high/great/large, maximum/max, minimum/min, average/mean, percent/%, dollar/$/usd,
    euro/€/eur, pound/£/gbp, fast/quickly/quick, versus/vs"""
)
OPPOSITES = _partners(
    """before/after, more/less, more/few, most/least, most/few, above/below, over/under,
    inside/outside, up/down, he/she, well/bad, add/remove, add/delete, create/delete,
    install/remove, gain/lose, enable/disable, activate/deactivate, connect/disconnect,
    show/hide, accept/reject, accept/decline, allow/block, deposit/withdraw, pick up/drop off,
    fast/slowly, max/min, ascend/descend, pro/con, early/late, cheap/expensive, safe/dangerous,
    start/stop, start/end, start/finish, begin/stop, hot/cool, warm/cold, rare/common"""
)
# Verbs that tell one transfer from the giver's side and from the taker's.
CONVERSES = _partners(
    """sell/buy, sell/purchase, lend/borrow, loan/borrow, teach/learn, give/get, give/receive,
    send/get, send/receive"""
)
