from premise.cli import main

raise SystemExit(main())
