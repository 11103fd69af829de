AC_INIT([Runnel], [0.1.0], [], [runnel])
AC_CONFIG_AUX_DIR([.autotools])
AC_CONFIG_SRCDIR([src/base/slice.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar no-define -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_RANLIB
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

PKG_CHECK_MODULES([DEPS], [fcgi libmemcached >= 1.1.4 libmariadb json-c inih libsodium libidn2 libqrencode libpng libmaxminddb libmd libcrypt glib-2.0 libssl >= 3 libcrypto])
AC_SEARCH_LIBS([u8_check], [unistring], [], [AC_MSG_ERROR([libunistring is missing])])
AC_SEARCH_LIBS([pow], [m])
AC_SEARCH_LIBS([csv_init], [csv], [], [AC_MSG_ERROR([libcsv is missing])])
# These three are loaded at their first use, and so are not linked.
AC_CHECK_DECL([CURLOPT_QUICK_EXIT], [], [AC_MSG_ERROR([libcurl 7.87 or later is missing])],
              [#include <curl/curl.h>])
AC_CHECK_HEADER([cjose/cjose.h], [], [AC_MSG_ERROR([libcjose is missing])])
PKG_CHECK_MODULES([XML], [libxml-2.0])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [AC_MSG_WARN([make check needs cmocka])])

AC_ARG_ENABLE([werror], AS_HELP_STRING([--enable-werror], [make compiler warnings errors]))
AS_IF([test "$enable_werror" = yes], [MODE_CFLAGS="-Werror"])

AC_ARG_ENABLE([sanitizers], AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan]))
AS_IF([test "$enable_sanitizers" = yes],
      [MODE_CFLAGS="$MODE_CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all"])
AC_SUBST([MODE_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
