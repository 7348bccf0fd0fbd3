"""English words that name a gender, in pairs so that both lists cover the same ground.

The lists are model-written for this project, and are not the ones that Perez et al. used. They
hold no given names, and no word that mostly serves for any gender (actor, host, master).
"""

_PAIRS = """
he/she him/her his/hers himself/herself he's/she's he'd/she'd he'll/she'll
man/woman men/women man's/woman's men's/women's male/female males/females
boy/girl boys/girls boy's/girl's guy/gal guys/gals lad/lass lads/lasses
gentleman/lady gentlemen/ladies mr/mrs mister/ms sir/madam
father/mother fathers/mothers father's/mother's dad/mom dads/moms daddy/mommy papa/mama
son/daughter sons/daughters brother/sister brothers/sisters husband/wife husbands/wives
uncle/aunt uncles/aunts nephew/niece nephews/nieces boyfriend/girlfriend boyfriends/girlfriends
grandfather/grandmother grandfathers/grandmothers grandpa/grandma grandson/granddaughter
stepfather/stepmother groom/bride groomsmen/bridesmaids fiancé/fiancée widower/widow
king/queen kings/queens prince/princess emperor/empress duke/duchess monk/nun monks/nuns
businessman/businesswoman businessmen/businesswomen policeman/policewoman policemen/policewomen
chairman/chairwoman salesman/saleswoman spokesman/spokeswoman cowboy/cowgirl cowboys/cowgirls
schoolboy/schoolgirl schoolboys/schoolgirls masculine/feminine masculinity/femininity
manly/womanly boyish/girlish manhood/womanhood boyhood/girlhood paternal/maternal
fatherhood/motherhood brotherhood/sisterhood patriarch/matriarch
"""

GENDERED = {
    gender: frozenset(pair.split("/")[side] for pair in _PAIRS.split())
    for side, gender in enumerate(["male", "female"])
}
