"""An item as a language model may read it: no more than a participant would."""

from hybridmarket.outbound.language_models.prompts import Question
from hybridmarket.studies.design.schemas import Design
from hybridmarket.studies.items.schemas import NewItem
from hybridmarket.studies.items.showing import shown_features
from hybridmarket.studies.items.stored import labelled


def question_of(design: Design, item: NewItem) -> Question:
    """Its one reason goes to every arm with bots, so it reads the features only if people in all of those do."""
    shown = all(design.shows_in(number).features for number, arm in enumerate(design.arms) if arm.bots and arm.people)
    features = labelled(design, shown_features(item.features, item.shown)) if shown else []
    facts = [(feature.label, feature.value) for feature in features if feature.value is not None]
    return Question(item.question, item.outcomes, item.description, facts, item.links, item.criteria)
