// The history's form leaves its empty fields out of the address.

const form = document.getElementById("filters");

form.onformdata = ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value.trim()) formData.delete(name);
};

// After Back, a browser would put back what was typed last, and not this address's filters.
window.addEventListener("pageshow", () => form.reset());
