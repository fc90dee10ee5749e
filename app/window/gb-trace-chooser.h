/* The file chooser for traces, which have several suffixes. Its callback is as in gb-dialogs.h. */
#pragma once

#include "widgets/controls/gb-dialogs.h"

void gb_choose_trace (gpointer widget, GbTextFunc done);
