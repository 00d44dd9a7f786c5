from ledgerbench_adapter.cli import main

main(prog_name="ledgerbench-dbt")
