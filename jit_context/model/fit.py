"""What a fit must reach. A fit says how well an entry's wording suits a text, on one scale for every tree."""

PLAIN_FIT = 1.0  # an entry with only a description is delivered from here
CLOSE_TO_BEST = 0.98  # if it has this share of its best rival's fit
MAY_FIT = 0.62  # suggestions are made when a tree's best entry reaches this
WORTH_A_LINE = 0.5  # of those that have this share of the best fit
MOST_SUGGESTIONS = 3
