"""Players, teams and lineups in order: by value added, by points, and by the measures of Yanai et al."""
