"""The paired F-score, as the scorer of SemEval-2010 Task 14 computes it."""

from collections import Counter
from collections.abc import Sequence

from sklearn.metrics import pair_confusion_matrix


def paired_f(classes: Sequence[object], clusters: Sequence[object]) -> float:
    """Compute the F-score of the pairs within clusters, against the pairs within true classes.

    `classes` and `clusters` each hold one label for each instance (Manandhar et al. 2010). As in
    the task's scorer, a group of one counts as a pair, which is right only if the instance is
    alone in both its class and its cluster.
    """
    (_, only_in_clusters), (only_in_classes, shared) = pair_confusion_matrix(classes, clusters) / 2
    class_sizes, cluster_sizes = Counter(classes), Counter(clusters)
    for true, found in zip(classes, clusters, strict=True):
        shared += class_sizes[true] == cluster_sizes[found] == 1
        only_in_classes += class_sizes[true] == 1 < cluster_sizes[found]
        only_in_clusters += cluster_sizes[found] == 1 < class_sizes[true]
    return float(2 * shared / (2 * shared + only_in_classes + only_in_clusters))
