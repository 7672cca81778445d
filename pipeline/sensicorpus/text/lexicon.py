"""Closed lists of English words that the rules lean on."""

from collections.abc import Iterable, Sequence
from itertools import pairwise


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
""")

# Abbreviations that may also end a sentence. The next word decides.
ABBREVIATIONS = word_set("""
    inc corp co cos ltd llc l.l.c llp l.l.p l.p lp plc bros assn ass'n assoc dept dep't div univ inst intl int'l natl
    nat'l govt gov't comm comm'n mfg mgmt mgr dir atty exec admin jr sr esq ph.d m.d st ave blvd rd hwy bldg
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri a.m p.m
    etc al approx appx incl misc resp esp avg acct amt qty hr hrs mins yr yrs mo mos wk lb lbs oz sq cu mil conf
    hosp sys servs indus sav mut twp cnty auth envtl pharm ry
    cir ct dist supp fed civ crim proc evid bankr cert ann seq ibid pub cong sess const rptr dep decl aff mot br pl def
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


# The verbs of headlines, which have no pronouns or auxiliaries, and whose capitals hide the rest.
HEADLINE_VERBS = word_set("""
    accept accuse acquire add admit agree aim allege allow announce approve ask avoid back ban bar become begin blame
    block boost bring build buy call cancel cause charge choose cite claim climb close come confirm consider continue
    cut decline defend delay demand deny die drop ease end expand expect face fail fall fear feel fight file find fire
    force free gain get give go grow halt heat help hire hit hold hope hurt join jump keep kill launch lead leave lift
    look lose make meet miss move name need offer open oppose order pass pay pledge prepare probe promise propose pull
    push put quit raise reach refuse reject remain resign reveal rise rule run say see seek sell send set settle show
    sign slow soar spend stall start stay stop sue take talk tell threaten try turn unite unveil urge vote vow want
    warn weigh win
    abandon adopt affect argue arrive assail attack await beat believe brace break brighten clash collapse
    complete convict create criticize decide defeat deliver discuss dismiss downgrade draw earn embrace emerge emit
    endorse enter escape exceed explain extend feud grab grant ignore improve indict introduce invest investigate lay
    learn loom lower mount mull negotiate ok outline overcharge plead plunge postpone predict prevent purchase question
    react rebound receive recommend recover reduce replace resume retire return rush save shake shrink shut sink slam
    slash slide slip solve spark speak spur stand step strike struggle suffer suggest supply surge suspend swell teach
    think tumble uphold wait wake widen withdraw worry worsen write
""")
_HEADLINE_FORMS = {verb + ending for verb in HEADLINE_VERBS for ending in ("", "s", "es", "d", "ed", f"{verb[-1]}ed")}
_HEADLINE_FORMS |= word_set("bought came fell gave got grew left lost made met paid rose sold told took went won")

# A title with one of these and no verb names a body or a post, where a heading names a topic.
BODIES_AND_POSTS = word_set("""
    inc ltd corp co llc llp lp company corporation group services service association institute university school
    department office bureau agency division committee commission council court journal times news press
    chairman president director manager officer secretary professor counsel editor writer reporter columnist
""")


def has_headline_verb(words: Sequence[str]) -> bool:
    """It stands neither first nor last, and before no "of", as a noun would."""
    inner = (word.lower() for word, following in pairwise(words[1:]) if following not in ("of", "and", "&"))
    return any(word in _HEADLINE_FORMS or word.endswith("n't") for word in inner)


def has_clause(words: Iterable[str]) -> bool:
    """Capitals tell the department, the country and the month from "it", "us" and "may"."""
    return any(word == "I" or (word.lower() in CLAUSE_WORDS and word not in ("IT", "US", "May")) for word in words)
