from ledgerbench_adapter.run import execution


def test_the_results_least_lately_used_are_forgotten_first(bikeshare, monkeypatch):
    monkeypatch.setattr(execution, "_CELLS_REMEMBERED", 2)
    executor = execution.Executor(bikeshare.project, bikeshare.warehouse)

    def is_paid_for(number):
        before = bikeshare.warehouse.query_count
        assert executor.execute(f"select {number}", 10).result.rows == ((str(number),),)
        return bikeshare.warehouse.query_count > before

    assert [is_paid_for(n) for n in (1, 2, 1, 3, 1, 2)] == [True, True, False, True, False, True]
