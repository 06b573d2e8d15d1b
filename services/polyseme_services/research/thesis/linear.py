"""The thesis's two models: a lasso for the number of senses (WME), and a logistic regression with
the same penalty for whether there are several (BWME)."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from polyseme_services.runtime.arrays import Floats, Ints

_PENALTIES = 30
_INVERSE_PENALTIES = (0.003, 0.03, 0.3, 3)
_INTERVAL = (0.1, 0.9)


@dataclass(frozen=True)
class LinearModels:
    mean: Floats
    spread: Floats
    """Of each feature, which is standardised. A missing value stands at the mean."""
    weights: Floats
    """Shape (features, 2): the lasso's, and the logistic regression's."""
    intercepts: Floats
    factors: Floats
    """From the expected number of senses to the ends of its 80% interval."""

    @classmethod
    def fit(cls, table: Floats, senses: Ints, folds: Ints) -> "LinearModels":
        """Each penalty is chosen by leaving out one of the `folds` at a time."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LassoCV, LogisticRegression
        from sklearn.model_selection import GridSearchCV, PredefinedSplit

        known = np.ma.masked_invalid(table.astype(np.float64))
        mean, spread = known.mean(axis=0).filled(0), known.std(axis=0).filled(0)
        spread[spread < 1e-9] = 1
        standard, splits = np.nan_to_num((table - mean) / spread), PredefinedSplit(folds)
        logistic: Any = LogisticRegression(l1_ratio=1, solver="liblinear", tol=3e-3, random_state=0)
        # TPS at neighbouring sizes is nearly collinear, so weights settle long after predictions.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            lasso = LassoCV(alphas=_PENALTIES, eps=1e-4, cv=splits).fit(standard, senses)
            grid = {"C": _INVERSE_PENALTIES}
            search = GridSearchCV(logistic, grid, scoring="neg_brier_score", cv=splits)
            logistic = search.fit(standard, (senses > 1).astype(int)).best_estimator_
        return cls(
            mean,
            spread,
            np.column_stack([lasso.coef_, logistic.coef_[0]]),
            np.array([lasso.intercept_, logistic.intercept_[0]]),
            np.quantile(senses / lasso.predict(standard).clip(1), _INTERVAL),
        )

    def outputs(self, table: Floats) -> Floats:
        """Columns: the lasso's value, and the log odds of several senses."""
        return np.nan_to_num((table - self.mean) / self.spread) @ self.weights + self.intercepts

    def predict(self, table: Floats) -> Floats:
        """Columns: the probability of several senses, their expected number, and its interval."""
        count, log_odds = self.outputs(table).T
        count = count.clip(1)
        low, high = np.rint(np.outer(self.factors, count)).clip(1)
        return np.column_stack([expit(log_odds), count, low.clip(max=count), high.clip(count)])
