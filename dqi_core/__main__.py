from dqi_core.cli import main

main()
