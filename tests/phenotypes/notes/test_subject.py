"""Each case gives the subject of its mentions in text order: P patient, F family."""

import pytest

RELATIVES = [
    ("Her brother has seizures.", "F"),
    ("Her brother has seizures and ataxia. She has myopia.", "FFP"),
    ("He has a sister with epilepsy.", "F"),
    ("He has ataxia, and his maternal aunt had deafness.", "PF"),
    ("His father has myopia but he has cataracts.", "FP"),
    ("Her father has myopia and he also has cataracts.", "FF"),
    ("She is six. Her father had epilepsy. He also had migraine. She has ataxia.", "FFP"),
    ("He is six. His father had epilepsy. He has ataxia.", "FP"),
    ("Seizures were reported in her brother.", "F"),
    ("Deafness in a cousin, and myopia in two uncles.", "FF"),
    ("In her brother, seizures began at two.", "F"),
    ("Epilepsy runs in the family.", "F"),
    ("Deafness (father)", "F"),
    ("Mother: migraine\nFather: myopia", "FF"),
    ("There is a family history of epilepsy.", "F"),
    ("No family history of epilepsy. He has ataxia.", "FP"),
    ("The pregnancy was complicated by maternal hypertension.", "F"),
    ("His mother's migraine is worse.", "F"),
    ("The patient's mother has migraine.", "F"),
    ("Mother reports that his sister has seizures.", "F"),
    ("His mother reports that she has migraine.", "F"),
    ("His mother was noted to have cataracts.", "F"),
    ("The father of the patient has myopia.", "F"),
    ("A paternal uncle died of cardiomyopathy.", "F"),
]
SECTIONS = [
    ("Family history: epilepsy, deafness.\nExam: ataxia.", "FFP"),
    ("FAMILY HISTORY\nEpilepsy.\nDeafness.\n\nAtaxia was seen today.", "FFP"),
    ("Family History:\r\n\r\n- epilepsy\r\n- deafness\r\n\r\nPlan: treat the ataxia", "FFP"),
    ("Family history: epilepsy.\nNEUROLOGICAL FINDINGS\nAtaxia.", "FP"),
    ("Family history: unremarkable. On examination he had ataxia.", "P"),
    ("Family history: negative. He has ataxia.", "P"),
    ("Family history: unremarkable. MRI showed cerebellar atrophy.", "P"),
    ("The family history was unremarkable. Ataxia began at two.", "P"),
    ("Family history: mother has migraine. She also has myopia.", "FF"),
    ("Family history: a cousin with epilepsy. The patient has ataxia. Tremor began later.", "FPP"),
]
PATIENT = [
    ("Mother reports that he has seizures.", "P"),
    ("Mom reports seizures.", "P"),
    ("Her mother says she has seizures.", "P"),
    ("His parents first noticed tremor at age two.", "P"),
    ("Parents are concerned about ataxia.", "P"),
    ("Mother denies seizures.", "P"),
    ("Per mother, seizures began in May.", "P"),
    ("Seizures were noticed by his mother.", "P"),
    ("Born to a mother with epilepsy, he had hypotonia.", "FP"),
    ("Born to a healthy mother, she had hypotonia.", "P"),
    ("He was born to healthy parents and had hypotonia.", "P"),
    ("The second son of unrelated parents was referred for ataxia.", "P"),
    ("Like his brother, he has ataxia.", "P"),
    ("Unlike her sister she has no seizures.", "P"),
    ("He and his brother have ataxia.", "P"),
    ("Ataxia was seen in the patient and his brother.", "P"),
    ("He came with his mother for evaluation of ataxia.", "P"),
    ("He presents with his mother with ataxia.", "P"),
    ("The mother had polyhydramnios.", "P"),
    ("A boy with no family history presented with ataxia.", "P"),
    ("The family moved abroad when the seizures began.", "P"),
    ("His parents are healthy, and ataxia began at two.", "P"),
]


@pytest.mark.parametrize(("text", "expected"), RELATIVES + SECTIONS + PATIENT)
def test_subject(extractor, text, expected):
    assert "".join(mention.subject[0].upper() for mention in extractor.find(text)) == expected


def test_a_section_does_not_reach_into_the_next_document(extractor):
    extractor.find("Family history:\nepilepsy")
    assert extractor.find("ataxia")[0].subject == "patient"
