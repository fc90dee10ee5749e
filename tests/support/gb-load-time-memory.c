/* GLib drops its first table of quarks, which it makes as it is loaded, once a program has more than 2,048.
 * No suppression can name that block, as its stack is too short, so what libraries allocate while they are
 * loaded is not counted as a leak. */

#include <glib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* It runs before the libraries' constructors, and the program's own run after them. */
__attribute__ ((used, section (".preinit_array"))) static void (*const stop_counting) (void) = __lsan_disable;

__attribute__ ((constructor)) static void
start_counting (void)
{
  __lsan_enable ();
}
#endif
