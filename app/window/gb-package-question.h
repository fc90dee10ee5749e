/* What is asked before a package is written. */
#pragma once

#include "import/gb-package-writer.h"
#include "widgets/controls/gb-dialogs.h"

/* Takes @writer. */
typedef void (*GbPackageFunc) (gpointer widget, GbPackageWriter *writer, const char *path);

/* Takes @writer. Says what goes in, and then asks for a file, with the name of @trace_path as its offer. What
 * is written is what was described, even if more symbols arrive meanwhile. */
void gb_ask_to_save_package (gpointer widget, GbPackageWriter *writer, const char *trace_path,
                             GbPackageFunc save);
