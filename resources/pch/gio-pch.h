/* Precompiled for the libraries without a window. */
#include <gio/gio.h>
#include <glib/gi18n.h>
