"""Calibrating each species and sharing out the money, from beliefs about rows that the bots never saw."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from hybridmarket.bots.arrays import Floats, sigmoid


def share_money(logits: Floats, labels: Floats, even=2.0, firm=10.0, common=10.0) -> tuple[Floats, Floats, Floats]:
    """Each species' money, slope and shift, given out-of-fold `logits` of shape (rows, species).

    Kelly traders settle at `Σ money · sigmoid(slope · logit + shift)`. This maximises that price's
    likelihood, under priors that keep money even and calibration unchanged until there is evidence.
    """
    logits = np.where(np.isnan(logits), np.nanmean(logits, axis=1, keepdims=True), logits)
    species = logits.shape[1]
    centre = logits.mean(axis=0)
    centred = logits - centre

    def cost(parameters: Floats) -> tuple[float, Floats]:
        scores, log_slopes, shifts = parameters.reshape(3, species)
        money, stretched = softmax(scores), centred * np.exp(log_slopes)
        beliefs = sigmoid(stretched + centre + shifts)
        price = (beliefs @ money).clip(1e-4, 1 - 1e-4)
        loss = -(labels @ np.log(price) + (1 - labels) @ np.log1p(-price))
        by_price = (price - labels) / (price * (1 - price))
        by_logit = by_price[:, None] * money * beliefs * (1 - beliefs)
        apart = log_slopes - log_slopes.mean()
        prior = (
            -even * np.log(money).sum()
            + (firm * apart @ apart + common * log_slopes.mean() ** 2 + 2 * firm * shifts @ shifts) / 2
        )
        return loss + prior, np.concatenate(
            [
                money * (by_price @ (beliefs - price[:, None])) + even * (species * money - 1),
                (by_logit * stretched).sum(axis=0) + firm * apart + common * log_slopes.mean() / species,
                by_logit.sum(axis=0) + 2 * firm * shifts,
            ]
        )

    best = minimize(cost, np.zeros(3 * species), jac=True, method="L-BFGS-B", bounds=[(-8, 8)] * 3 * species)
    scores, log_slopes, shifts = best.x.reshape(3, species)
    slopes = np.exp(log_slopes)
    return softmax(scores), slopes, shifts + centre * (1 - slopes)
