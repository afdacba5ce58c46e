from sa_desktop.ui import pause


def test_typing_without_a_pause_is_still_handed_over(window, qtbot, monkeypatch):
    monkeypatch.setattr(pause, "LONGEST", 100)
    timer, kept = pause.TypingPause(window), []
    timer.timeout.connect(lambda: kept.append(True))
    for _ in range(20):
        timer.typed()
        qtbot.wait(pause.PAUSE // 8)
    assert kept
