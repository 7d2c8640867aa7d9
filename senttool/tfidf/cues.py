"""Words that signal a stance in scholarly English, by kind.

A labelled corpus holds few criticisms, so most of these words are too rare in it to be learned one by one. Counted
by kind they are not. The list is model-written; what each kind means for polarity is learned from the training data.
"""

_WORDS_OF_KIND = {
    "praise": """
        accurate accurately advance advances advantage advantages appealing attractive beneficial benefit benefits
        best breakthrough competitive comprehensive convenient easily easy effective effectively effectiveness
        efficiency efficient efficiently elegant encouraging excellent fast flexible good great helpful ideal
        important impressive influential innovative notable pioneered pioneering powerful progress promise promising
        reliable remarkable remarkably robust seminal simple sophisticated strong success successes successful
        successfully suitable useful valuable well
    """,
    "popular": """
        common commonly dominant extensively facto famous frequently known popular popularity prominent standard
        widely widespread art
    """,
    "fault": """
        bad bias biased costly criticism criticized criticised cumbersome deficiencies deficiency difficult
        difficulties difficulty disadvantage disadvantages drawback drawbacks expensive fail failed fails failure
        flaw flawed flaws ignore ignored ignores ignoring impractical inaccurate inadequate inappropriate incorrect
        inefficient inferior insufficient intractable lack lacked lacking lacks limit limitation limitations limited
        limits neglect neglects overlook poor poorly problematic problems prohibitive restricted restrictive
        shortcoming shortcomings slow suffer suffered suffers unable unclear unfortunately unreliable unsatisfactory
        unsuitable weak weakness weaknesses worse wrong
    """,
    "surpass": """
        beat beats better exceed exceeds faster gains improve improved improvement improvements improves improving
        outperform outperformed outperforming outperforms overcome overcomes superior surpass surpasses
    """,
    "compare": "than higher lower greater larger smaller less fewer longer shorter compared comparison",
    "agree": """
        accord accordance agree agreed agreement agrees akin align aligns analogous coincide coincides comparable
        compatible concordance concordant concur concurs confirm confirmed confirming confirms congruent consistent
        corroborate corroborated corroborates corroborating echo echoes expected keeping likewise line mirror
        mirrors replicate replicated replicates resemble resembles similar similarly support supported supporting
        supports
    """,
    "differ": """
        conflict conflicting conflicts contradict contradicted contradiction contradictory contradicts contrary
        contrast contrasted contrasting contrasts conversely differ differed differs different disagree disagreement
        disagrees discordant discrepancies discrepancy discrepant inconsistent odds opposed opposite surprising
        surprisingly unexpected unlike variance
    """,
    "but": "although but despite however nevertheless nonetheless though whereas while whilst yet",
    "not": "cannot hardly little neither never no none nor not only rarely without",
    "we": "our ours we us present current here",
    "prior": "earlier other others previous previously prior published literature past",
    "finding": """
        conclusion conclusions data finding findings found observation observations observed report reported reports
        result results showed shown demonstrated studies study trial trials
    """,
    "use": "adopt adopted apply applied employ employed follow followed following use used using",
}
CUES = {word: kind for kind, words in _WORDS_OF_KIND.items() for word in words.split()}
