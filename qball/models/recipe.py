"""The settings of the actor and critic: ours, and those of Yanai et al. (2022)."""

from dataclasses import dataclass

DISCOUNT_STEP_SECONDS = 0.24  # the paper's time step, to which its discounts apply
DISCOUNTS = (1.0, 0.95, 0.8)  # the critic's outputs: expected points, Q-Ball, and Q-Ball for teams


@dataclass(frozen=True)
class Recipe:
    relative_inputs: bool  # measure from the rim, the ball and the defenders; else raw coordinates
    shot_model: bool  # shots have their own model, from which the rest of the critic learns
    follows_actor: bool  # the target takes the actor's next action; else the one really taken
    lookahead_seconds: float  # the mean of the random extra play before a target bootstraps; 0 is one-step TD
    imitation: float  # the weight, in points, of the actor's penalty for differing from what players do
    shortest_episode_seconds: float
    embedding: int  # numbers for each player and team
    embedding_penalty: float
    lstm_cells: int
    dense: int
    optimiser: str  # a class of torch.optim
    critic_rate: float
    actor_rate: float
    weight_decay: float
    anneal: bool  # let the learning rates fall to 0
    batch: int
    buffer: int  # transitions in the replay buffer
    soft_update: float  # how far the targets move towards the networks at each step
    epochs: int  # the one that does best on validation games is kept


RECIPES = {
    "default": Recipe(
        relative_inputs=True,
        shot_model=True,
        follows_actor=False,
        lookahead_seconds=0.3,
        imitation=0.1,
        shortest_episode_seconds=0.0,
        embedding=4,
        embedding_penalty=2.0,
        lstm_cells=16,
        dense=24,
        optimiser="AdamW",
        critic_rate=4e-3,
        actor_rate=3e-3,
        weight_decay=0.5,
        anneal=True,
        batch=512,
        buffer=200_000,
        soft_update=0.04,
        epochs=6,
    ),
    "paper": Recipe(
        relative_inputs=False,
        shot_model=False,
        follows_actor=True,
        lookahead_seconds=0.0,
        imitation=0.0,
        shortest_episode_seconds=4.0,
        embedding=10,
        embedding_penalty=0.0,
        lstm_cells=50,
        dense=64,
        optimiser="SGD",
        critic_rate=2e-4,
        actor_rate=1e-4,
        weight_decay=0.0,
        anneal=False,
        batch=32,
        buffer=50_000,
        soft_update=0.001,  # the paper does not say; this is the rate of DDPG, which it cites
        epochs=4,  # the paper does not say; the best on validation games is kept
    ),
}
