"""Semi-supervised and ensemble text classification for Chinese and English.

Each public name is imported when it is first used, so ``import sectcs`` costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_MODULES = {
    "corpus.catalogue": ["load_corpus"],
    "readers.corpus": ["read_corpus"],
    "evaluation.holdout": ["train_test"],
    "evaluation.label_draws": ["draw_labels"],
    "text.vectorizer": ["TextVectorizer"],
    "features.functions": ["term_scores"],
    "features.weighting": ["TermWeighting"],
    "features.tefwa": ["TEFWA"],
    "evaluation.experiment": ["Split", "compare"],
    "evaluation.diversity": ["diversity"],
    "evaluation.folds": ["LabelledKFold"],
    "evaluation.intervals": ["paired_difference", "summarise"],
    "classifiers.naive_bayes": ["WeightedNB"],
    "classifiers.rocchio": ["Rocchio"],
    "semi.em": ["EMNaiveBayes", "CoEM", "co_emt"],
    "semi.two_learners": ["TwoLearners"],
    "semi.self_training": ["SelfTraining"],
    "semi.co_training": ["CoTraining"],
    "semi.tri_training": ["TriTraining"],
    "semi.democratic": ["DemocraticCoLearning"],
    "semi.two_views": ["TVSC", "TVDC"],
    "semi.tsvm": ["TSVM"],
    "semi.graph_classifier": ["GraphClassifier"],
    "semi.pmid": ["PMID", "SCPMID"],
    "ensemble.adaboost": ["AdaBoost"],
    "ensemble.boostve": ["BoostVE"],
    "ensemble.committee": ["Committee"],
    "ensemble.semiboost": ["SemiBoost"],
    "ensemble.semiboost_cr": ["SemiBoostCR"],
    "fewlabel.classifier": ["FewLabelClassifier"],
    "study.specification_curve": ["specification_curve"],
    "study.verdicts": ["judge", "paired_effects"],
    "system.training": ["train_model"],
    "system.saving": ["load_model", "save_model"],
    "system.ui.workbench": ["Workbench"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sectcs' has no attribute {name!r}")
    return getattr(import_module(f"sectcs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
