"""The parts of runnel-stack: a private MariaDB, memcached, web server and Runnel on loopback."""
