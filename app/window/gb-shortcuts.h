/* One list of shortcuts, which both binds them and fills the Keyboard Shortcuts window. */
#pragma once

#include "widgets/controls/gb-palette.h"
#include "widgets/controls/gb-ui.h"

/* Gives the widget that a shortcut's action is activated on; the action is found there or above. */
typedef GtkWidget *(*GbTargetFunc) (GtkWidget *window);

/* The focused widget sees each key first, so that an entry keeps its own Ctrl+C and Ctrl+Z. */
void gb_shortcuts_install (GtkWidget *window, GbTargetFunc get_target);
void gb_shortcuts_show (GtkWindow *parent);
void gb_shortcuts_add_to_palette (GbPalette *palette);
