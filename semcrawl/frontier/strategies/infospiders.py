"""Menczer's InfoSpiders: agents that learn, breed and die."""

import numpy as np

from semcrawl.frontier.columns import Array, Ids
from semcrawl.frontier.graph import Step
from semcrawl.frontier.strategies.base import Parameter
from semcrawl.frontier.strategies.published import SHARE, WEIGHT, Published

FIRST_WEIGHTS = np.array([1.0, 0.5, 0.3, 0.4, 0.2, 0.1, 0.5, 0.0])  # glances at anchor, context and URL; a bias
BIRTH_ENERGY = 1.0  # an agent splits at twice this
MUTATION = 0.1  # the spread of the noise in an offspring's weights
ORPHANED = -1000.0  # puts the links of dead agents behind those of the living


class InfoSpiders(Published):
    """Agents choose links at random by their own neural nets, feed on relevance, and split or starve."""

    agents = Parameter(16, (1, 1000))
    cost = Parameter(0.05, SHARE)
    greed = Parameter(20.0, WEIGHT)
    learning_rate = Parameter(0.1, SHARE)

    def prepare(self) -> None:
        places = self.agents
        self.memory["weights"] = np.tile(FIRST_WEIGHTS, (places, 1))
        self.memory["energy"] = np.zeros(places)  # a place is free while it has none
        self.memory["generation"] = np.ones(places, np.int32)  # grows with each death in that place
        self._agent = self.column("agent", np.int16)
        self._generation = self.column("generation", np.int32)
        self._inputs = self.column("inputs", np.float16, width=len(FIRST_WEIGHTS))
        self._bid = self.column("bid", fill=ORPHANED)

    def learn(self, step: Step) -> None:
        energy, weights = self.memory["energy"], self.memory["weights"]
        agent = self._visitor(step.url)
        gain = 0.0 if step.is_copy else step.signals.relevance
        inputs = self._inputs[step.url].astype(np.float64)
        estimate = np.tanh(weights[agent] @ inputs)
        weights[agent] += self.learning_rate * (gain - estimate) * (1 - estimate**2) * inputs
        energy[agent] += gain - self.cost

        dice, heir = self.dice(), agent
        if energy[agent] >= 2 * BIRTH_ENERGY and energy[free := int(energy.argmin())] <= 0:
            heir = free
            energy[agent] = energy[heir] = energy[agent] / 2
            weights[heir] = weights[agent] + dice.normal(0, MUTATION, len(FIRST_WEIGHTS))
        energy[agent] = min(energy[agent], 2 * BIRTH_ENERGY)
        if len(places := step.unfetched.nonzero()[0]):
            self._claim(step, places, np.where(places % 2, heir, agent), dice)
        if energy[agent] <= 0:
            self.memory["generation"][agent] += 1

    def value(self, urls: Ids) -> Array:
        values: Array = self._bid[urls] + ORPHANED * ~self._is_claimed(urls)
        return values

    def explain(self, url: int) -> dict[str, float]:
        return {"agent": self._agent[url], "energy": self.memory["energy"][self._agent[url]]}

    def _is_claimed(self, urls: Ids | int) -> Array:
        return np.asarray(self._generation[urls] == self.memory["generation"][self._agent[urls]])

    def _visitor(self, url: int) -> int:
        """The agent that chose the page. A seed or an orphan gets a new one, or the weakest if there is no room."""
        if self._is_claimed(url):
            return int(self._agent[url])
        agent = int(self.memory["energy"].argmin())
        if self.memory["energy"][agent] <= 0:
            self.memory["energy"][agent], self.memory["weights"][agent] = BIRTH_ENERGY, FIRST_WEIGHTS
        return agent

    def _claim(self, step: Step, places: Ids, agents: Ids, dice: np.random.Generator) -> None:
        signals, urls = step.signals, step.targets[places]
        glances = signals.anchor[places], signals.context[places], self.graph.url_glance[urls]
        inputs = np.column_stack([*glances, np.ones(len(urls))])
        estimates = np.tanh((inputs * self.memory["weights"][agents]).sum(axis=1))
        # Taking the highest after adding Gumbel noise is drawing from the Boltzmann distribution.
        bids = self.greed * estimates + dice.gumbel(size=len(urls))
        won = bids > self.value(urls)
        urls, agents = urls[won], agents[won]
        self._bid[urls], self._inputs[urls] = bids[won], inputs[won]
        self._agent[urls], self._generation[urls] = agents, self.memory["generation"][agents]
