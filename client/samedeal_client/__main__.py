import sys

from samedeal_client.cli import main

sys.exit(main())
