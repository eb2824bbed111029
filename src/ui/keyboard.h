/* An on-screen keyboard, for a pointer or a gamepad. It never takes the focus. Its keys are entries
 * of the kind "key": "a", "1", "Shift", "Symbols", "Space", "Backspace", "Enter", "Left" and so on.
 *
 * While the target is typing, the gamepad's four ways move over the keys and accept presses one;
 * previous is Backspace, next is Space, menu is Enter and back cancels. Send the gamepad's events
 * to the ens_ui that shows the keyboard.
 */
#ifndef ENS_UI_KEYBOARD_H
#define ENS_UI_KEYBOARD_H

#include "ui/ui.h"

#define ENS_UI_KEYBOARD_WIDTH 560.0F /* what suits it, in points */
#define ENS_UI_KEYBOARD_HEIGHT 200.0F

/* Fills its parent, and types into `target`: another ens_ui, `ui` itself, or NULL for none. */
void ens_ui_keyboard(ens_ui *ui, ens_ui *target);

/* One in front of everything, dialogs too, for as long as a field of `ui` is typing. It lies at the
 * bottom of the screen, or at the top if the caret is there. Call it last in the pass. */
void ens_ui_keyboard_overlay(ens_ui *ui);

#endif
