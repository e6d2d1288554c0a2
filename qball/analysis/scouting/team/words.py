"""What the report calls actions, coverages, zones and roles."""

ACTIONS = {
    "ball_screen": "ball screens",
    "hand_off": "hand-offs",
    "off_ball_screen": "off-ball screens",
    "drive": "drives",
    "post_up": "post-ups",
    "isolation": "isolations",
    "cut": "cuts",
    "transition": "transition",
}
COVERAGES = {"over": "Over", "under": "Under", "switch": "Switch", "trap": "Trap"}
SCREENER_COVERAGES = {"drop": "Big drops", "hedge": "Big hedges"}
# As in "they go over" and "going over has worked".
DO = {"over": "go over", "under": "go under", "switch": "switch", "trap": "trap"}
DO |= {"drop": "drop the big", "hedge": "hedge"}
DOING = {"over": "going over", "under": "going under", "switch": "switching", "trap": "trapping"}
ZONES = {
    "rim": "At the rim",
    "paint": "Rest of the paint",
    "mid_range": "Mid-range",
    "corner": "Corner threes",
    "three": "Other threes",
    "far": "Beyond 30 ft",
}
FROM_ZONE = {
    "rim": "at the rim",
    "paint": "in the paint, short of the rim",
    "mid_range": "from mid-range",
    "corner": "from the corners",
    "three": "from three, above the break",
}
ROLES = {
    ("ball_screen", "handler"): "Uses ball screens",
    ("ball_screen", "screener"): "Sets ball screens",
    ("hand_off", "handler"): "Takes hand-offs",
    ("hand_off", "screener"): "Gives hand-offs",
    ("off_ball_screen", "handler"): "Comes off screens",
    ("off_ball_screen", "screener"): "Screens off the ball",
    ("drive", "handler"): "Drives",
    ("post_up", "handler"): "Posts up",
    ("isolation", "handler"): "Isolates",
    ("cut", "handler"): "Cuts",
    ("transition", "handler"): "Leads the break",
}
