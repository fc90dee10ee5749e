/* The command palette: a list of actions that narrows as the user types. */
#pragma once

#include "widgets/controls/gb-ui.h"

#define GB_TYPE_PALETTE (gb_palette_get_type ())
G_DECLARE_FINAL_TYPE (GbPalette, gb_palette, GB, PALETTE, GtkPopover)

typedef struct
{
  const char *title;
  const char *group; /* it is shown and searched too */
  const char *keys;  /* may be NULL */
  const char *action;
  GVariant *parameter; /* may be NULL, or floating */
} GbCommand;

/* It opens at the top of the GtkBox @parent, activates the chosen action on @target, and goes when it closes.
 */
GbPalette *gb_palette_new (GtkWidget *parent, GtkWidget *target);
/* Leaves out a command that it has already, or whose action @target lacks or has disabled. */
void gb_palette_add (GbPalette *self, const GbCommand *command);
/* Shows the commands that were added. */
void gb_palette_refresh (GbPalette *self);
