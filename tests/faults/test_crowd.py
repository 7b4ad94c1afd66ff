from tests.support.crowd import crowd


def test_an_engine_servers_and_racing_writers_lose_nothing_and_meet_no_error(chat, project):
    counts = crowd(project, chat, rounds=3, servers=2)
    assert all(counts.values())
