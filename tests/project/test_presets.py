from sa_desktop.project.presets import PRESETS
from sa_desktop.project.reports import Report
from sa_desktop.project.study import Analysis, Study


def test_a_preset_adds_only_the_analyses_that_are_missing():
    absolute = Analysis("Boosted trees", "gbm", {"loss": "absolute"})
    study = Study(analyses=(Analysis("Mine"), absolute), reports=(Report(title="Kept"),))
    chosen = []
    for preset in PRESETS * 2:
        study = preset.apply(study, study.reports[0])
        chosen += study.reports[0].analyses
    assert chosen == ["Mine", "Boosted trees 2", "Stepwise rank regression"] * 2
    assert [analysis.method for analysis in study.analyses] == ["auto", "gbm", "gbm", "stepwise"]
    assert study.reports[0].title == "Kept"


def test_another_projects_settings_leave_the_choice_of_contents_alone():
    mine = Report("Mine", responses=(("Data", "Dose"),))
    styled = mine.styled_like(Report("Theirs", letter="C", responses=(("Other", "Flux"),)))
    assert (styled.name, styled.letter, styled.responses) == ("Mine", "C", mine.responses)
