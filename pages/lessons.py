from mono_core.ui import widgets
from mono_core.ui.lessons import explaining_away, inside, monotone, right_classes, small_class
from mono_core.ui.lessons.lesson import show_lesson

LESSONS = [part.LESSON for part in (monotone, small_class, inside, right_classes, explaining_away)]

widgets.heading("Lessons", "Five ideas, a few minutes each. Predict first, and then try it.")
tabs = [lesson.tab for lesson in LESSONS]
place = tabs.index(widgets.tabs("lesson-view", *tabs))
show_lesson(LESSONS[place], [*tabs, None][place + 1])
