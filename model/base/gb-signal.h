#pragma once

#include <glib-object.h>

/* A signal with no arguments, which is all that most objects here need: listeners ask for what changed. */
static inline guint
gb_signal_new (const char *name, gpointer klass)
{
  return g_signal_new (name, G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       0);
}

/* Calls @func (@object) for as long as @object lives. */
#define gb_signal_follow(instance, name, func, object)                                                       \
  g_signal_connect_object (instance, name, G_CALLBACK (func), object, G_CONNECT_SWAPPED)
