/* The file choosers that take more than one suffix, or a folder. Their callbacks are as in gb-dialogs.h. */
#pragma once

#include "widgets/gb-dialogs.h"

void gb_choose_trace (GtkWindow *window, GbTextFunc done);
void gb_choose_folder (GtkWindow *window, const char *title, GbTextFunc done);
