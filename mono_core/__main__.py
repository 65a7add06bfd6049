from mono_core.cli.main import main

main()
