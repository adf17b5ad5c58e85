from quoth_cli.main import main

main()
