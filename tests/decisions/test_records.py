import json

import numpy as np

from sa_desktop.core.limits import Criterion, Limit
from sa_desktop.decisions.compliance import compliance
from sa_desktop.decisions.information import value_of_information
from sa_desktop.decisions.population import population_of
from sa_desktop.decisions.rules import rules
from sa_desktop.decisions.shapley import extremes
from sa_desktop.decisions.statistics import statistics
from sa_desktop.decisions.what_if import what_if
from sa_desktop.project.codec import Decoder, Encoder
from tests.decisions.results import with_soil


def answers(result):
    limit = Limit(-2.0, "lower", Criterion.parse("p05"))
    return (
        statistics(result, limit),
        compliance(result, limit),
        what_if(result, {"soil": "sand"}, limit),
        value_of_information(result, limit),
        rules(result, limit),
        extremes(result, "lower", 2),
    )


def stored(value):
    encoder = Encoder()
    encoder.encode(value)
    return json.dumps(encoder.nodes), {kind: np.concatenate(parts) for kind, parts in encoder.arrays.items()}


def test_answers_can_be_stored_and_come_out_the_same_again():
    text, arrays = stored(answers(with_soil()))
    opened = Decoder(json.loads(text), arrays, lambda tag, named: (tag, named)).last()
    population_of.cache_clear()
    for again in (opened, answers(with_soil())):
        np.testing.assert_equal(stored(again), (text, arrays))
