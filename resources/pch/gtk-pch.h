/* Precompiled for the libraries of the window. */
#include <adwaita.h>
#include <glib/gi18n.h>
