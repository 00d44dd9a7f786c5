"""What the command line does, as functions. `ledgerbench_adapter` exports the public ones."""
