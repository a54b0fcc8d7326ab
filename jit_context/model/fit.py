"""What a fit must reach. A fit says how well an entry's wording suits a text, on one scale for every tree."""

PLAIN_FIT = 1.0  # the entry that fits best is delivered from here, with no keyword
SUPPORTING_FIT = 0.8  # a weak keyword hit is delivered from here
NEAR_THE_BEST = 0.8  # if its entry also has this share of the best fit
MAY_FIT = 0.72  # suggestions are made when a tree's best entry reaches this
WORTH_A_LINE = 0.5  # of those that have this share of the best fit
MOST_SUGGESTIONS = 3
