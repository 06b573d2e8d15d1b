"""The thesis's two linear models (Triki 2021, section 3.3.4).

WME is a lasso for the number of senses. BWME is a logistic regression with the same L1 penalty, for
whether there are several.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from polyseme_services.runtime.arrays import Floats, Ints

_LASSO_PENALTIES = 30
"""The number of penalties that the lasso tries."""
_INVERSE_PENALTIES = (0.003, 0.03, 0.3, 3)
"""The values of scikit-learn's `C` that the logistic regression tries."""
_INTERVAL_QUANTILES = (0.1, 0.9)


@dataclass(frozen=True)
class LinearModels:
    """A lasso for a word's number of senses, and a logistic regression for having several.

    The fields' names are the keys of a stored file.

    Attributes:
        mean: Each feature's mean, which also stands in for a missing value, shape (features,).
        spread: Each feature's standard deviation, shape (features,).
        weights: The lasso's and the logistic regression's weights of the standardised features,
            shape (features, 2).
        intercepts: The two models' intercepts, shape (2,).
        factors: What the expected number of senses is multiplied by to give the ends of its 80%
            interval, shape (2,).
    """

    mean: Floats
    spread: Floats
    weights: Floats
    intercepts: Floats
    factors: Floats

    @classmethod
    def fit(cls, table: Floats, senses: Ints, folds: Ints) -> "LinearModels":
        """Standardise the features, and fit the lasso and the L1 logistic regression on them.

        These are WME and BWME of Triki (2021, section 3.3.4). Each penalty is chosen by leaving out
        one fold at a time: the lasso's by squared error, and the other by Brier score. The interval
        comes from the quantiles of the ratio of true to fitted counts.

        Args:
            table: The words' features, with NaN where one is undefined, shape (n, features).
            senses: Each word's number of senses, shape (n,).
            folds: Each word's fold of cross-validation, shape (n,).
        """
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
            lasso = LassoCV(alphas=_LASSO_PENALTIES, eps=1e-4, cv=splits).fit(standard, senses)
            grid = {"C": _INVERSE_PENALTIES}
            search = GridSearchCV(logistic, grid, scoring="neg_brier_score", cv=splits)
            logistic = search.fit(standard, (senses > 1).astype(int)).best_estimator_
        return cls(
            mean,
            spread,
            np.column_stack([lasso.coef_, logistic.coef_[0]]),
            np.array([lasso.intercept_, logistic.intercept_[0]]),
            np.quantile(senses / lasso.predict(standard).clip(1), _INTERVAL_QUANTILES),
        )

    def outputs(self, table: Floats) -> Floats:
        """Apply both linear models to `table`, shape (n, features), in which NaN means the mean.

        Returns:
            The lasso's unclipped number of senses, and the log odds of several senses, shape
            (n, 2).
        """
        return np.nan_to_num((table - self.mean) / self.spread) @ self.weights + self.intercepts

    def predict(self, table: Floats) -> Floats:
        """Predict the number of senses of each word in `table`, shape (n, features).

        Returns:
            The probability of several senses, their expected number, which is at least 1, and the
            lower and upper ends of its 80% interval, shape (n, 4).
        """
        count, log_odds = self.outputs(table).T
        count = count.clip(1)
        low, high = np.rint(np.outer(self.factors, count)).clip(1)
        return np.column_stack([expit(log_odds), count, low.clip(max=count), high.clip(count)])
