"""The trunk of both actor and critic: an LSTM over four seconds of play, and embeddings of the players."""

import torch
from torch import Tensor, nn

from qball.models.features import Features
from qball.models.recipe import Recipe
from qball.models.roster import Roster


class HistoryEncoder(nn.Module):
    def __init__(self, recipe: Recipe, roster: Roster, example: Features) -> None:
        super().__init__()
        self.relative = recipe.relative_inputs
        self.players = nn.Embedding(len(roster.player_ids), recipe.embedding, padding_idx=0)
        self.teams = nn.Embedding(len(roster.team_ids), recipe.embedding, padding_idx=0)
        with torch.no_grad():
            self.players.weight *= 0.03
            self.teams.weight *= 0.03
        self.lstm = nn.LSTM(self._history(example).shape[-1], recipe.lstm_cells, batch_first=True)
        self.static = nn.Linear(self._on_court(example).shape[-1], recipe.dense)
        self.outputs = recipe.lstm_cells + recipe.dense

    def _history(self, features: Features) -> Tensor:
        return features.relative_history if self.relative else features.raw_history

    def _on_court(self, features: Features) -> Tensor:
        embedded = self.players(features.tensor(features.player_rows))
        players = torch.cat([embedded, features.tensor(features.traits)], dim=2)
        if self.relative:
            players = torch.stack([players[:, :5].mean(dim=1), players[:, 5:].mean(dim=1)], dim=1)
        teams = self.teams(features.tensor(features.team_rows))
        return torch.cat([players.flatten(1), teams.flatten(1)], dim=1)

    def forward(self, features: Features) -> Tensor:
        """(b, outputs)"""
        remembered = self.lstm(self._history(features))[0][:, -1]
        return torch.cat([remembered, self.static(self._on_court(features)).tanh()], dim=1)

    def embedding_size(self) -> Tensor:
        return self.players.weight.square().sum() + self.teams.weight.square().sum()
