from tests.real_hosts.test_pane import show_session


def test_x(claude):
    open("/tmp/w/screen.txt", "w").write(show_session(claude)[1])
