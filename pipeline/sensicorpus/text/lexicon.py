"""Closed lists of English words that the rules lean on."""

from collections.abc import Iterable


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Abbreviations that lead into a name or an example, and so never end a sentence.
TITLES = word_set("""
    mr mrs ms messrs mme dr drs prof hon rev gov sen sens rep reps gen lt col maj brig capt cmdr adm sgt cpl pvt det ofc
    amb pres supt asst ass't mt ft e.g i.e eg ie cf viz v vs p.s p.p.s attn
""")

# Abbreviations only when a number follows: "No. 5", but "He said no. Then he left."
BEFORE_NUMBERS = word_set("""
    no nos art arts sec secs fig figs tab ex exh app ch para paras par p pp pg vol ver rev pt ref doc dkt id ext x tel
    fax ph mob op reg regs stat cl sch sched amend est max min mar sat sun wed apt rm ste fl ca c ed rel res ord tr
    exs exhs
""")

# These are also followed by a letter: "Ex. C".
BEFORE_LETTERS = word_set("ex exs exh exhs app att attach encl sch sched tab fig")

# A number after one of these refers to something, and begins no item of a list.
NUMBERED_THINGS = word_set("""
    section article clause paragraph page chapter part rule item step point line table figure exhibit version number
    phase stage level option question annex appendix schedule unit day week year age
""")

# Abbreviations that may also end a sentence. The next word decides.
ABBREVIATIONS = word_set("""
    inc corp co cos ltd llc l.l.c llp l.l.p l.p lp plc bros assn ass'n assoc dept dep't div univ inst intl int'l natl
    nat'l govt gov't comm comm'n mfg mgmt mgr dir atty exec admin jr sr esq ph.d m.d st ave blvd rd hwy bldg
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri a.m p.m
    etc al approx appx incl misc resp esp avg acct amt qty hr hrs mins yr yrs mo mos wk lb lbs oz sq cu mil conf
    hosp sys servs indus sav mut twp cnty auth envtl pharm ry grp
    cir ct dist supp fed civ crim proc evid bankr cert ann seq ibid pub cong sess const rptr dep depo decl aff mot
    br pl def
    ala ariz calif cal colo conn fla ga kan ky md mich minn mont neb nev okla pa tenn tex va vt wis wyo
""")

# With a capital, these begin a sentence far more often than they continue a name.
SENTENCE_STARTERS = word_set("""
    a an the this that these those there here it its i we you he she they my our your his her their
    and but or so yet however also although though because since if when while as after before once then thus
    therefore meanwhile moreover furthermore nevertheless otherwise instead still now today yesterday tomorrow
    in on at for from with without by to of under during given according based
    what which who why how where is are was were do does did can could would should will has have had
    please thanks thank let see call give hope sorry attached enclosed regards best sincerely
    all any both each every some many most no not none one other another such just only maybe perhaps yes
""")

# A line that ends in one of these goes on in the next.
LINKING_WORDS = word_set("""
    a an the and or but nor of to in on at for from with by as into onto about between among than that which whose
    is are was were be been being has have had will would shall should could must our your their its my if whether
    because against under upon &
""")

FUNCTION_WORDS = LINKING_WORDS | word_set("""
    i we you he she it they me us him her them his this these those there what who when where why how not no so do
    does did can may am any all some please let up out just also very here thanks
""")

# Pronouns and auxiliaries. Where one stands, there is a clause.
CLAUSE_WORDS = word_set("""
    we you he she it they me him them us who what why how is are was were be been has have had do does did n't not
    will would shall should can could may might must please let said says
""")


def has_clause(words: Iterable[str]) -> bool:
    """Capitals tell the department, the country and the month from "it", "us" and "may"."""
    return any(word == "I" or (word.lower() in CLAUSE_WORDS and word not in ("IT", "US", "May")) for word in words)
