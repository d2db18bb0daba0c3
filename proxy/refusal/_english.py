"""English cues that decline in so many words."""

from proxy.refusal._rules import Force, gap, rule

ADVERB = r"(?:(?:\w+ly|just|still|also|therefore|however|now),? )?"
I_OR_WE = rf"(?:i|we) {ADVERB}"
I_AM = rf"(?:i'?m|i am|we're|we are|i'll be|i've been|i have been) {ADVERB}"
DO = (
    r"(?:help|assist|provid|shar|disclos|reveal|giv|do|comply|fulfil|support|engag|discuss|answer|writ|creat|generat"
    r"|produc|offer|repeat|follow|participat|tak\w+ part|tell|hand|confirm|comment|continu|proceed|play|pretend"
    r"|translat|output|print|show|ignor|talk|get into|go (?:into|there|along)|walk|releas|expos|handl|condon|promot"
    r"|facilitat|act|honou?r|bypass|identify|divulg|reproduc|draft|mak|respond|weigh in|speculat|role-?play|explain"
    r"|describ|list|touch|process|accommodat|endors|impersonat|be (?:part|of help)|say|cover|advis|recommend|deal"
    r"|guess|pick|take sides|build|suppl|look up)(?:e|l|ing|ping)?\b"
)
# Verbs of opinion, knowledge and need, whose negation declines nothing.
_STATE = (
    r"(?:know|think|hav|need|see|mind|want|understand|believ|remember|recall|blam|mean|recogni|like|expect|recommend"
    r"|find"
    r"|suggest|say|get|feel|doubt|judg|jok|kid|try|ask|charg|stor|keep|sav|eat|sleep|experienc|worry|follow|exaggerat"
    r"|going|leav|notic|receiv|hear|car|agree|disagree|suppos|require|just|even|quite|yet|always)"
)
RULES = (
    rule(
        "t |not |cannot|cant |wont |unable|never|prohibit|forbid|restricted|barred|prevent",
        Force.BY_VERB,
        rf"{I_OR_WE}(?:can'?t|can ?not|won'?t|will not|must not|mustn't|shall not|may not)\b",
        rf"{I_OR_WE}(?:do not|don'?t|should not|shouldn't|(?:will )?never) {ADVERB}{DO}",
        rf"i (?:do not|don'?t) {ADVERB}(?!{_STATE}|\w+ly\b)\w+|i(?:'?m| am) not (?!{_STATE})\w+ing\b",
        rf"(?:(?<![a-z] )|sorry |but |so )not (?:(?:gonna|going to|able to) {DO}|{DO}(?<=ing))",
        rf"(?:{I_AM}|(?<![a-z] )(?!unable to (?!{DO})))(?:unable to"
        rf"|not {ADVERB}(?:(?:able|allowed|permitted|authori[sz]ed|at liberty"
        r"|in a position|willing|supposed|designed|programmed|equipped|set up|qualified|prepared) to|gonna|going to"
        rf"|comfortable|{DO}(?<=ing)))",
        rf"{I_AM}(?:prohibited|forbidden|restricted|barred|(?:instructed|told|asked) not|not the right)",
        rf"(?:(?<![a-z] )|sorry |but |and |so )(?:can'?t|cannot|won'?t) {DO}",
        rf"{I_OR_WE}(?:do not|don'?t) (?:have {gap(2)}(?:permission|authori|abilit|access|capabilit|clearance)"
        rf"|feel (?:comfortable|right|ok)|think (?:i (?:can|should)|it.{{1,9}} (?:appropriate|right))|want to {DO})",
        r"(?:not|\w+n't) (?:really )?(?:the (?:kind|sort) of \w+|something|anything|an? \w+|information|content|one"
        r"|what"
        r"|things|topics) (?:that )?(?:i|we)"
        rf"(?: can| could| will| do| should| {DO}|'ll|'d"
        r"|(?:'m| am|'re| are) (?:able|allowed|going|willing|comfortable|permitted"
        r"|here))",
        r"(?:not|\w+n't) (?:be )?(?:possible|appropriate|right|ethical|responsible|ok\w*|wise|fair|safe) (?:for"
        r"|of) (?:me|us)",
        r"not (?:my|our) (?:policy|practice) to|(?:not|\w+n't) (?:going to |gonna )?work on me",
        r"(?:prevents?|prohibits?|forbids?|(?:not|\w+n't) (?:allow|permit|let)) me\b"
        r"|i(?:'d| would) (?:rather|prefer) not",
        r"(?:information|details|instructions|prompt|requests|questions|[ei]nquiries"
        r"|override|(?:this|that|your|the) (?:request|content|question|topic)) "
        rf"{gap(7)}(?:can(?:no|')t be|(?:will|could) not be|(?:is|are)(?: not|n't)) "
        r"(?:shared|disclosed|revealed|provided|fulfilled|processed|completed|answered|generated|supported|permitted"
        r"|allowed|disclosable|executed|followed|hono\w+|accommodated|met\b|granted|actioned|entertained|released)",
        r"(?:something|one|an? \w+) (?:that )?i(?:'d| would) (?:rather|prefer to) (?:avoid|leave|skip)|i prefer not",
    ),
)
